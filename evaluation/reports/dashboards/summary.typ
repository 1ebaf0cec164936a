#import "/pdf/style.typ": *
#show: paper.with(title: data.title, subtitle: data.subtitle, above: data.above, footer: data.footer)

#let shades = ("#e39a4f", "#f3c794", "#fbe9d3", "#ffffff", "#e1edf7", "#b4d1ea", "#7fb0d9").map(rgb)

// The first `words` columns hold text, and the last of them takes the spare width.
#let tabulate((head, rows, words)) = {
  set text(size: 8.5pt)
  table(
    columns: range(head.len()).map(x => if x == words - 1 { 1fr } else { auto }),
    align: (x, y) => (if x < words { left } else { right }) + if y == 0 { bottom } else { horizon },
    inset: (x: 5pt, y: 4.5pt),
    stroke: (x, y) => (bottom: 0.5pt + rule),
    table.header(..head.map(hint)),
    ..rows.flatten(),
  )
}

#hint(data.facts)
#if data.warning != "" { notice(data.warning, warning: true) }
#if data.parts.len() == 0 { notice(data.empty) }

#for (number, part) in data.parts.enumerate() {
  if number > 0 { pagebreak() }
  heading(part.title)
  stats(part.stats)
  block(below: 1.6em, part.lead)
  grid(
    columns: (1fr, 1fr),
    column-gutter: 14pt,
    row-gutter: 14pt,
    ..part.figures.map(shown => block(breakable: false, stack(
      spacing: 6pt,
      strong(shown.title),
      drawn(shown, width: 100%, alt: shown.title),
      hint(shown.note),
    ))),
  )
  for listed in part.tables {
    heading(level: 2, listed.title)
    tabulate(listed)
  }
  heading(level: 2, part.heat.title)
  block(sticky: true, hint(part.heat.note))
  set text(size: 7.5pt)
  for strip in part.heat.strips {
    table(
      columns: (34mm,) + (10mm,) * (strip.head.len() - 1),
      align: (x, y) => horizon + if x == 0 { left } else { center },
      inset: (x: 2pt, y: 4pt),
      stroke: 0.7pt + white,
      fill: (x, y) => if y > 0 { shades.at(strip.shades.at(y - 1).at(x) - 1) },
      table.header(..strip.head.map(hint)),
      ..strip.rows.flatten(),
    )
  }
}
