"use strict";
/* exported INK, MUTED, GRID, BLUE, VERMILION, FONT, colourOf, fillOf, make, contextOf */

// The page's scripts are joined into one, in the order of cmake/Embed.cmake.

const INK = "#1b2430";
const MUTED = "#566170";
const GRID = "#e6e9ee";
const BLUE = "#0072b2";
const VERMILION = "#d55e00";
const FONT = `12px ${getComputedStyle(document.body).fontFamily}`;

// Okabe and Ito's colours, which colour-blind readers can tell apart, and grey for the rest.
const COLOURS = [BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#f0e442", "#9aa3ae"];

/** @param {number} index */
function colourOf(index) {
  return COLOURS[Math.min(index, COLOURS.length - 1)];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Element | null} parent
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function make(tag, parent, properties = {}) {
  const element = Object.assign(document.createElement(tag), properties);
  parent?.append(element);
  return element;
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * The colour with a hatching of its own, so that neighbours differ in black and white too.
 * @param {number} index
 */
function fillOf(index) {
  const hatching = ["", "M0 8L8 0", "M0 0L8 8", "M4 0V8", "M0 4H8", "M0 8L8 0M0 0L8 8"][index];
  if (!hatching) return colourOf(index);
  const tile = make("canvas", null, { width: 8, height: 8 });
  const context = contextOf(tile);
  context.fillStyle = colourOf(index);
  context.fillRect(0, 0, 8, 8);
  context.strokeStyle = "#ffffff99";
  context.stroke(new Path2D(hatching));
  return context.createPattern(tile, "repeat") ?? colourOf(index);
}
