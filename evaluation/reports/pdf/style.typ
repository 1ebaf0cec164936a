// The look of every PDF. Start a template with:
//   #import "/pdf/style.typ": *
//   #show: paper.with(title: data.title, footer: data.footer)

#let data = json(bytes(sys.inputs.data))

#let ink = rgb("#1b2430")
#let muted = rgb("#566171")
#let rule = rgb("#d9dee5")
#let ground = rgb("#f5f6f8")
#let accent = rgb("#17558c")

#let side-margin = 18mm
#let text-width = 210mm - 2 * side-margin

#let hint(body) = text(size: 8pt, fill: muted, body)

#let paper(title: "", subtitle: "", above: "", footer: "", body) = {
  let chinese = sys.inputs.language == "zh"
  set document(title: title)
  set text(
    // A Chinese document takes all that it can from one font, which saves embedding another.
    font: if chinese { (sys.inputs.chinese, sys.inputs.latin) } else { (sys.inputs.latin, sys.inputs.chinese) },
    lang: sys.inputs.language,
    size: 9.5pt,
    fill: ink,
  )
  set par(leading: if chinese { 0.75em } else { 0.6em }, spacing: 0.95em)
  set page(
    paper: "a4",
    margin: (x: side-margin, top: 18mm, bottom: 20mm),
    footer: hint(grid(columns: (1fr, auto), gutter: 1em, footer, context str(here().page()))),
  )
  show heading.where(level: 1): set text(size: 12pt, fill: accent)
  show heading.where(level: 1): set block(above: 1.7em, below: 0.8em)
  show heading.where(level: 2): set text(size: 10pt)
  show heading.where(level: 2): set block(above: 1.3em, below: 0.7em)
  if above != "" { block(below: 1.1em, text(fill: muted, above)) }
  block(below: 1em, text(size: 18pt, weight: "bold", title))
  if subtitle != "" { block(text(size: 11pt, subtitle)) }
  line(length: 100%, stroke: 1pt + accent)
  body
}

#let drawn(drawing, ..options) = image(bytes(drawing.svg), format: "svg", ..options)

#let notice(body, warning: false) = block(
  width: 100%,
  inset: (x: 9pt, y: 7pt),
  fill: rgb(if warning { "#fdf3dd" } else { "#e8f0f8" }),
  stroke: (left: 2.5pt + if warning { rgb("#7a4b00") } else { accent }),
  body,
)

#let quotation(body) = block(
  width: 100%,
  inset: (left: 8pt, y: 2pt),
  stroke: (left: 1.5pt + rule),
  body,
)

// Headline figures: an array of (label, value, note).
#let stats(figures) = grid(
  columns: (1fr,) * figures.len(),
  inset: 9pt,
  fill: ground,
  column-gutter: 6pt,
  ..figures.map(((label, value, note)) => stack(
    spacing: 7pt,
    text(size: 8.5pt, fill: muted, label),
    text(size: 17pt, weight: "bold", value),
    hint(note),
  )),
)
