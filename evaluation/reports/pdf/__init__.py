from evaluation.reports.pdf.compiling import PDF_TYPE, compile_pdf
from evaluation.reports.pdf.fonts import chinese_font_problem

__all__ = ["PDF_TYPE", "chinese_font_problem", "compile_pdf"]
