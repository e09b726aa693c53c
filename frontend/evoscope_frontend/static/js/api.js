/** @file Calls to the REST API. */
/** @import {Dataset, Problem} from "./types.js" */

export const API = "/api/v1";

/** A call that failed, with what the server says about each field. */
export class ApiError extends Error {
  /** @param {number} status 0 if no answer came. @param {Problem[]} problems */
  constructor(status, problems) {
    super(problems.map((problem) => problem.msg).join(" "));
    this.status = status;
    this.problems = problems;
  }
}

/** @param {string} path */
export const get = (path) => call(path, {});

/** @param {string} path */
export const remove = (path) => call(path, { method: "DELETE" });

/** @param {string} path @param {object} [body] */
export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body) });
}

/** @param {File} file @param {object} [reading] @returns {Promise<Dataset>} */
export function upload(file, reading = {}) {
  const body = new FormData();
  body.append("file", file);
  body.append("reading", JSON.stringify(reading));
  return call("/datasets", { method: "POST", body });
}

/** @param {string} path @param {RequestInit} request @returns {Promise<any>} */
async function call(path, request) {
  const response = await fetch(API + path, request).catch(() => {
    throw new ApiError(0, [{ field: null, msg: "The server does not answer. Is it running?" }]);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const unexplained = [{ field: null, msg: `The server failed with status ${response.status}.` }];
  throw new ApiError(response.status, Array.isArray(answer?.detail) ? answer.detail : unexplained);
}
