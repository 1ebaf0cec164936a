from evaluation.site.cli import main

main(prog_name="pingjiao")
