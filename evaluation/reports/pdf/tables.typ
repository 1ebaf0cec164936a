// Lays out a `blocks.Table`. Typst sizes a column or a row by laying out every cell in it once more,
// which is much of a report's time. So the sizes are worked out here, from the few cells that matter.
#import "style.typ": *

#let (pad-x, pad-y) = (5pt, 4.5pt)
#let sides = (words: left, num: right, key: center, series: center, drawing: left)
#let widest-figure = "100.0%"

#let set-widths(count) = if count > 9 { (key: 32pt, drawing: 65pt) } else { (key: 35pt, series: 72pt, drawing: 115pt) }
#let widest-column(count) = text-width / count // past this, a column of figures wraps

#let shown(cell) = if type(cell) == str { cell } else if cell.text == "" { drawn(cell) } else {
  stack(spacing: 3pt, cell.text, drawn(cell))
}

#let heading-of((title, kind)) = text(size: if kind == "key" { 7pt } else { 8pt }, fill: muted, shown(title))

// Columns of words share what the others leave.
#let column-widths(part) = {
  let count = part.columns.len()
  let widths = part.columns.enumerate().map(((x, column)) => if column.last() == "num" {
    let longer = part.rows.map(row => row.cells.at(x, default: "")).filter(cell => cell.len() > widest-figure.len())
    let candidates = (heading-of(column), ..(widest-figure, ..longer.dedup()).map(strong))
    calc.min(calc.max(..candidates.map(body => measure(body).width)) + 2 * pad-x + 1pt, widest-column(count))
  } else { set-widths(count).at(column.last(), default: none) })
  let spare = text-width - widths.filter(width => width != none).sum(default: 0pt)
  widths.map(width => if width == none { spare / widths.filter(width => width == none).len() } else { width })
}

// A lower row would shrink its drawing, which then no longer fits the axis in the heading.
#let drawing-height(part, kinds, widths) = {
  let (x, row) = (kinds.position(kind => kind == "drawing"), part.rows.find(row => row.cells.len() > 1))
  if x == none or row == none { 0pt } else { measure(shown(row.cells.at(x)), width: widths.at(x) - 2 * pad-x).height }
}

#let row-height(row, kinds, widths, least) = if row.bold { auto } else {
  let wrapping = row.cells.zip(kinds, widths).filter(((_, kind, width)) => kind == "words" or width == widest-column(kinds.len()))
  let height = calc.max(
    least,
    ..wrapping.map(((cell, _, width)) => measure(cell, width: width - 2 * pad-x).height),
  )
  if height > 100pt { auto } else { height + 2 * pad-y } // only an automatic row can cross pages
}

#let tabulate(part) = {
  set text(size: 8.5pt)
  context {
    let (kinds, widths) = (part.columns.map(array.last), column-widths(part))
    let least = drawing-height(part, kinds, widths)
    table(
      columns: widths,
      rows: (auto, ..part.rows.map(row => row-height(row, kinds, widths, least))),
      align: (x, y) => sides.at(kinds.at(x)) + if y == 0 { bottom } else { horizon },
      inset: kinds.map(kind => (x: if kind == "key" { 0pt } else { pad-x }, y: pad-y)),
      stroke: (x, y) => (bottom: 0.5pt + rule),
      fill: (x, y) => if y > 0 and part.rows.at(y - 1).bold { ground },
      table.header(..part.columns.map(heading-of)),
      ..for row in part.rows {
        if row.cells.len() == 1 {
          (table.header(level: 2, repeat: false, table.cell(colspan: kinds.len(), strong(row.cells.first()))),)
        } else if row.bold { row.cells.map(shown).map(strong) } else { row.cells.map(shown) }
      },
    )
  }
}
