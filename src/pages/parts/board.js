// A board on the page: its tiles, how they slide, and arrows for slides.

const SLIDE_MILLISECONDS = 90;
const cellName = (cell) => "abcd"[cell % 4] + (1 + (cell >> 2));

function paint(node, exponent, kind = "cell") {
  node.textContent = exponent ? 2 ** exponent : "";
  node.className = `${kind} e${exponent} digits${node.textContent.length}`;
  return node;
}

function arrow(slide, kind) {
  return html("div", { class: `arrow ${kind} ${slide}`, role: "img", "aria-label": `${kind}: ${slide}` },
    svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: "M12 19V5M5.5 11.5 12 5l6.5 6.5" })));
}

/** With `slotTag` "button", a page can let people press the cells. */
function boardView(slotTag = "div") {
  const cells = Array.from({ length: 16 }, () => html("div"));
  const slots = cells.map((cell) => html(slotTag, { class: "slot" }, cell));
  const [moving, arrows] = [html("div", { class: "layer", "aria-hidden": true }), html("div", { class: "layer" })];
  const node = html("div", { class: "board" }, ...slots, moving, arrows);

  /** The cells hold the new tiles at once. Copies of the old ones travel while those are hidden. */
  function animate(before, frame) {
    const { ways } = slid(before.cells, before.slide);
    const place = (cell) => ({ translate: `${slots[cell].offsetLeft}px ${slots[cell].offsetTop}px` });
    const timing = { duration: SLIDE_MILLISECONDS, easing: "ease-out" };
    for (const [from, to] of ways) {
      const tile = paint(html("div"), before.cells[from], "ghost");
      tile.style.width = `${slots[from].offsetWidth}px`;
      moving.appendChild(tile).animate([place(from), place(to)], timing).onfinish = () => tile.remove();
    }
    cells.forEach((cell, at) => {
      cell.animate({ opacity: [0, 0] }, timing);
      const merged = ways.filter(([, to]) => to === at).length > 1;
      const scale = at === frame.placed ? [0.3, 1] : merged ? [1, 1.12, 1] : null;
      if (scale) cell.animate({ scale }, { duration: 120, delay: SLIDE_MILLISECONDS });
    });
  }

  return {
    node, slots,
    /** Shows a frame. If it follows from `before`, the tiles slide there. */
    show(frame, before) {
      node.getAnimations({ subtree: true }).forEach((animation) => animation.cancel());
      moving.replaceChildren();
      frame.cells.forEach((exponent, at) => paint(cells[at], exponent).classList.toggle("placed", at === frame.placed));
      if (before?.slide && !matchMedia("(prefers-reduced-motion)").matches) animate(before, frame);
    },
    /** Points out the best slide, and the one played if that is another. */
    point(best, played) {
      arrows.replaceChildren(best ? arrow(best, "best") : "", played && played !== best ? arrow(played, "played") : "");
    },
  };
}

function stillBoard(cells) {
  const view = boardView();
  view.show({ cells });
  return view.node;
}
