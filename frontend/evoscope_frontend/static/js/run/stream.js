/** @file A run's events, each once and in order, however often the connection drops. */
import { API } from "../api.js";
import { hasEnded } from "../status.js";

/** The waits before trying again, in milliseconds. */
const [FIRST_WAIT, LONGEST_WAIT] = [500, 8000];
const NO_SUCH_RUN = 4404;

/**
 * @param {string} runId
 * @param {{onEvent: (event: any) => void, onConnection: (connected: boolean) => void}} listener
 * @returns {Promise<void>} Settles after the run's last event.
 */
export function followRun(runId, { onEvent, onConnection }) {
  const address = new URL(`${API}/runs/${runId}/stream`, location.origin.replace("http", "ws"));
  let wait = FIRST_WAIT;
  let ended = false;

  return new Promise(function connect(resolve, reject) {
    const socket = new WebSocket(address);
    socket.onopen = () => onConnection(true);
    socket.onmessage = (message) => {
      wait = FIRST_WAIT;
      for (const event of JSON.parse(message.data)) {
        address.searchParams.set("after", event.seq);
        ended ||= event.type === "status" && hasEnded(event.status);
        onEvent(event);
      }
      if (ended) resolve();
    };
    socket.onclose = ({ code, reason }) => {
      if (ended) return;
      if (code === NO_SUCH_RUN) return reject(new Error(reason));
      onConnection(false);
      setTimeout(() => connect(resolve, reject), wait);
      wait = Math.min(2 * wait, LONGEST_WAIT);
    };
  });
}
