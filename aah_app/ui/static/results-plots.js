// Draws the figures of a report. It imports nothing, so that a saved report can hold it inline.

const PAPER = { text: "#1b2236", muted: "#5b657e", line: "#dde1ec", card: "#ffffff", soft: "#f1f3f8", heat: "#8b95f9" };
const [LETTER_WIDTH, LINE_HEIGHT] = [7.4, 16];
const NARROWEST_PANEL = 240;
const PANEL_HEIGHT = 265;
const CAUSES_WIDTH = 180;

function coloursOf(element) {
  const style = getComputedStyle(element);
  return Object.fromEntries(Object.keys(PAPER).map((name) => [name, style.getPropertyValue(`--aah-${name}`).trim()]));
}

// A * over each point whose group has unscored sessions.
function marks(trace, axes, colours) {
  return (trace.text ?? []).flatMap((text, i) => (text ? [{
    text, x: trace.x[i], y: trace.y[i], xref: axes.xaxis, yref: axes.yaxis,
    showarrow: false, xshift: 8, yshift: 4, font: { size: 18, color: colours.text },
  }] : []));
}

/** Plotly does not wrap, so a title that is wider than its panel is broken between its parts. */
function titleLines(title, width) {
  const lines = [];
  for (const part of title ? title.split(" · ") : []) {
    if (lines.length && (lines.at(-1).length + part.length + 3) * LETTER_WIDTH <= width) lines.push(`${lines.pop()} · ${part}`);
    else lines.push(part);
  }
  return lines;
}

function compose(figure, width, colours) {
  const count = figure.panels.length;
  const rows = Math.ceil(count / Math.max(1, Math.floor(width / NARROWEST_PANEL)));
  const columns = Math.ceil(count / rows);
  const titles = figure.panels.map((panel) => titleLines(panel.title, (Math.min(width, columns * 720) - (figure.counts ? CAUSES_WIDTH : 60)) / columns));
  const extra = LINE_HEIGHT * (Math.max(1, ...titles.map((lines) => lines.length)) - 1);
  const height = figure.height ?? rows * (PANEL_HEIGHT + extra) + 60;
  const axis = { gridcolor: colours.line, linecolor: colours.line, zeroline: false, fixedrange: true, automargin: true };
  const layout = {
    width: figure.height ? width : Math.min(width, columns * 720),
    height,
    font: { color: colours.text, size: 12, family: "system-ui, sans-serif" },
    paper_bgcolor: colours.card,
    plot_bgcolor: colours.card,
    margin: { l: 50, r: 10, t: (figure.height ? 30 : 62) + extra, b: figure.height ? 6 : 44 },
    grid: { rows, columns, pattern: "independent", xgap: 0.14, ygap: 0.36 },
    legend: { orientation: "h", x: 0, y: 1, yref: "container", yanchor: "top", tracegroupgap: 0, traceorder: "normal" },
    hoverlabel: { bgcolor: colours.card, bordercolor: colours.muted, font: { color: colours.text }, align: "left" },
    hovermode: "closest",
    dragmode: false,
    barmode: figure.counts ? "stack" : "group",
    bargroupgap: 0.15,
    showlegend: !figure.height,
    annotations: [],
  };
  const inLegend = new Set();
  const data = figure.panels.flatMap((panel, place) => {
    const n = place ? place + 1 : "";
    const axes = { xaxis: `x${n}`, yaxis: `y${n}` };
    layout[`xaxis${n}`] = { ...axis, ...structuredClone(figure.xaxis) };
    layout[`yaxis${n}`] = { ...axis, ...structuredClone(figure.yaxis) };
    if (place % columns) Object.assign(layout[`yaxis${n}`], { title: {}, showticklabels: false });
    if (panel.title) {
      layout.annotations.push({
        text: `<b>${titles[place].join("<br>")}</b>`, align: "left", xref: `x${n} domain`, yref: `y${n} domain`,
        x: 0, y: 1, xanchor: "left", yanchor: "bottom", showarrow: false,
      });
    }
    return panel.traces.map((given) => {
      const trace = { ...structuredClone(given), ...axes, showlegend: Boolean(given.name) && !inLegend.has(given.name) };
      inLegend.add(given.name);
      if (trace.type === "heatmap") {
        Object.assign(trace, { colorscale: [[0, colours.soft], [1, colours.heat]], textfont: { size: 12, color: colours.text } });
      } else if (trace.type === "bar") {
        if (trace.error_x) trace.error_x.color = colours.text;
        Object.assign(trace, { textposition: "outside", constraintext: "none", textfont: { size: 18 } });
      } else {
        layout.annotations.push(...marks(trace, axes, colours));
      }
      return trace;
    });
  });
  return { data, layout };
}

// An image is always light, and carries its title and rules.
function saveImage(figure, format) {
  const { data, layout } = compose(figure, 1200, PAPER);
  const caption = `<b>${figure.title}</b> (${figure.rules} rules${figure.counts ? "" : ", 95% intervals"})<br>${figure.meaning}`;
  layout.title = { text: caption, font: { size: 12 }, x: 0.01, y: 0, yanchor: "bottom", pad: { b: 24 } };
  layout.margin.b += 80;
  const size = { width: Math.max(layout.width, 900), height: layout.height + 80, scale: format === "png" ? 2 : 1 };
  return Plotly.downloadImage({ data, layout }, { format, filename: `aah-${figure.name}`, ...size });
}

/** Draws each figure in its section of `root`. Returns a function that takes them down. */
export function showFigures(root, figures) {
  const plots = figures.filter((figure) => figure.panels.length).map((figure) => {
    const section = root.querySelector(`#figure-${figure.name}`);
    for (const button of section.querySelectorAll("[data-image]")) {
      button.onclick = () => saveImage(figure, button.dataset.image);
    }
    return { figure, element: section.querySelector(".results-plot") };
  });
  let drawnFor;
  async function draw() {
    const colours = coloursOf(root);
    const look = `${root.clientWidth} ${colours.card}`;
    if (look === drawnFor || !root.clientWidth) return;
    drawnFor = look;
    for (const { figure, element } of plots) {
      const { data, layout } = compose(figure, Math.max(element.clientWidth, figure.height ? 900 : 0), colours);
      await Plotly.react(element, data, layout, { displayModeBar: false });
      element.removeAllListeners("plotly_click");
      element.on("plotly_click", ({ points }) => points[0].customdata && location.assign(points[0].customdata));
    }
  }
  const observers = [new ResizeObserver(draw), new MutationObserver(draw)];
  observers[0].observe(root);
  observers[1].observe(document.body, { attributeFilter: ["class"] });
  return () => {
    for (const observer of observers) observer.disconnect();
    for (const { element } of plots) Plotly.purge(element);
  };
}
