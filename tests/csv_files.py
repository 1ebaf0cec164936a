"""Made-up input files."""

import csv
import io


def write_csv(header, rows):
    output = io.StringIO()
    csv.writer(output).writerows([header, *rows])
    return output.getvalue().encode("utf-8-sig")
