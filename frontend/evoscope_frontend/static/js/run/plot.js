/** @file Plotly in the page's colours. */

export const DARK = matchMedia("(prefers-color-scheme: dark)");

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, responsive: true };

/** A legend in one line above its plot. */
export const LEGEND = {
  orientation: "h",
  x: 0,
  y: 1,
  yanchor: "bottom",
  itemclick: false,
  itemdoubleclick: false,
};

/** Plotly reads tags in labels, so a user's text must pass through here. @param {string} text */
export const escaped = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** A colour of the style sheet. @param {string} name */
export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** @param {HTMLElement} place @param {object[]} traces @param {Record<string, any>} layout */
export function plot(place, traces, { xaxis, yaxis, ...layout }) {
  const axis = { gridcolor: colour("line"), zeroline: false, ticklabelstandoff: 4 };
  const themed = {
    font: { family: "system-ui, sans-serif", size: 11, color: colour("muted") },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, ...yaxis },
  };
  globalThis.Plotly.react(place, traces, { ...themed, ...layout }, CONFIG);
}
