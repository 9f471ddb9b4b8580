/**
 * @param {HTMLElement} host
 * @param {View} view
 * @returns {{destroy(): void}}
 */
function drawView(host, view) {
  if (view.type === "series") return drawSeries(host, view);
  if (view.type === "bars") return drawBars(host, view);
  if (view.type === "differences") return drawDifferences(host, view);
  if (view.type === "points") return drawPoints(host, view);
  return new Timeline(host, view);
}

/**
 * Draws the first of a figure's views, with buttons to choose among those that have names.
 * @param {HTMLElement} figure
 */
function drawFigure(figure) {
  /** @type {View[]} */
  const views = JSON.parse(figure.querySelector("script")?.textContent ?? "[]");
  const bar = views[0].name ? make("div", figure, { className: "buttons" }) : null;
  const host = make("div", figure);
  /** @type {{destroy(): void} | undefined} */
  let drawn;
  /** @param {number} chosen */
  const choose = (chosen) => {
    drawn?.destroy();
    host.replaceChildren();
    drawn = drawView(host, views[chosen]);
    const ariaLabel = figure.querySelector("figcaption")?.textContent;
    Object.assign(host.querySelector("canvas") ?? {}, { role: "img", ariaLabel });
    buttons.forEach((button, index) => (button.ariaPressed = String(index === chosen)));
  };
  const buttons = views.map(({ name = "" }, index) =>
    make("button", bar, { textContent: name, onclick: () => choose(index) }),
  );
  choose(0);
}

document.querySelectorAll("figure").forEach(drawFigure);
