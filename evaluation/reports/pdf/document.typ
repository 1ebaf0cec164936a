// Lays out a `blocks.Document`.
#import "style.typ": *
#show: paper.with(title: data.title, subtitle: data.subtitle, above: data.above, footer: data.footer)

#let cell(value) = if type(value) == str { value } else if value.text == "" { drawn(value) } else {
  stack(spacing: 3pt, value.text, drawn(value))
}

#let tabulate(block) = {
  let kinds = block.columns.map(column => column.at(1))
  let sides = kinds.map(kind => (words: left, num: right, key: center, series: center, drawing: left).at(kind))
  set text(size: 8.5pt)
  table(
    columns: kinds.map(kind => (words: 1fr, num: auto, key: 35pt, series: 72pt, drawing: 115pt).at(kind)),
    align: (x, y) => sides.at(x) + if y == 0 { bottom } else { horizon },
    inset: (x, y) => (x: if kinds.at(x) == "key" { 0pt } else { 5pt }, y: 4.5pt),
    stroke: (x, y) => (bottom: 0.5pt + rule),
    fill: (x, y) => if y > 0 and block.rows.at(y - 1).bold { ground },
    table.header(
      ..block.columns.map(((heading, kind)) => text(
        size: if kind == "key" { 7pt } else { 8pt },
        fill: muted,
        cell(heading),
      )),
    ),
    ..for row in block.rows {
      if row.cells.len() == 1 {
        (table.header(level: 2, repeat: false, table.cell(colspan: kinds.len(), strong(row.cells.first()))),)
      } else if row.bold { row.cells.map(cell).map(strong) } else { row.cells.map(cell) }
    },
  )
}

#let lay-out(part) = {
  if part.kind == "table" {
    block(breakable: part.rows.len() > 9, tabulate(part))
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
