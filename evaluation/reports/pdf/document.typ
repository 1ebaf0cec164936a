// Lays out a `blocks.Document`.
#import "style.typ": *
#import "tables.typ": tabulate
#show: paper.with(title: data.title, subtitle: data.subtitle, above: data.above, footer: data.footer)

#let lay-out(part) = {
  if part.kind == "table" {
    let letters = part.rows.map(row => row.cells.first().len()).sum(default: 0)
    block(breakable: part.rows.len() > 9 or letters > 500, tabulate(part))
  } else if part.kind == "drawing" {
    drawn(part, width: 100%, alt: part.text)
  } else if part.kind == "stats" {
    stats(part.figures)
  } else if part.kind == "lists" {
    block(breakable: false, grid(
      columns: (1fr,) * part.lists.len(),
      gutter: 16pt,
      ..part.lists.map(((title, points)) => {
        heading(level: 2, title)
        enum(spacing: 0.9em, ..points.map(((point, note)) => point + linebreak() + hint(note)))
      }),
    ))
  } else if part.kind == "quotes" {
    for (words, note) in part.quotes {
      quotation(if note == "" { words } else { words + [ ] + hint(note) })
    }
  } else if part.kind == "subheading" {
    heading(level: 2, part.text)
  } else if part.kind in ("notice", "warning") {
    notice(part.text, warning: part.kind == "warning")
  } else if part.kind == "hint" {
    block(hint(part.text))
  } else if part.kind == "lead" {
    par(text(size: 10.5pt, part.text))
  } else {
    block(sticky: true, part.text)
  }
}

#for part in data.notices { lay-out(part) }
#for section in data.sections {
  heading(section.title)
  for part in section.blocks { lay-out(part) }
}
