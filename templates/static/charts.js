// Draws the figures that a page describes, in the page's own colours.

function draw(chart) {
  const style = getComputedStyle(chart);
  const colour = (name) => style.getPropertyValue(`--${name}`);
  const { data, layout } = JSON.parse(chart.dataset.figure);
  const axis = { gridcolor: colour("rule"), zerolinecolor: colour("quiet"), automargin: true, fixedrange: true };
  const theme = {
    colorway: [1, 2, 3, 4, 5, 6, 7, 8].map((number) => colour(`series-${number}`)),
    font: { family: style.fontFamily, size: 11, color: colour("quiet") },
    hoverlabel: { bgcolor: colour("wash"), font: { color: colour("ink") }, namelength: 40 },
    margin: { t: 8, r: 8, b: 24, l: 24 },
    paper_bgcolor: colour("paper"),
    plot_bgcolor: colour("paper"),
    showlegend: false,
    xaxis: { ...axis, showgrid: false },
    yaxis: axis,
  };
  Plotly.react(chart, data, { ...layout, template: { layout: theme } }, { displayModeBar: false, responsive: true });
}

const drawAll = () => document.querySelectorAll(".chart").forEach(draw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
drawAll();
