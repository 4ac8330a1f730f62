// What works in every pass: playing, stepping, zooming, brightening, muting and undo.

import { byId, div, span } from "./dom.js";
import { actionButton, showHelp, symbolButton } from "./keys.js";
import { isMuting, leaveMute, muteAction, muteText } from "./mutes.js";
import { pass } from "./navigation.js";
import * as player from "./player.js";
import { edit, session, state } from "./store.js";
import { zoom, zoomOut } from "./timeline.js";

/** @import {Action} from "./types.js" */

/** @param {number} direction */
function jumpToKeyFrame(direction) {
  const ahead = [0, player.lastFrame, ...pass.keyFrames()]
    .filter((frame) => (frame - player.frame) * direction > 0)
    .sort((a, b) => (a - b) * direction);
  player.go(ahead[0] ?? player.frame);
}

/** @param {"undo" | "redo"} history */
function travel(history) {
  leaveMute();
  edit(() => ({ history }));
}

/** A face in shadow can pass for a silhouette, yet whoever gets the video can brighten it too. */
function toggleBrightness() {
  document.body.classList.toggle("brightened");
  drawControls();
}

const step = (/** @type {number} */ frames) => () => player.go(player.frame + frames);
const second = player.framesIn(1);

/** @satisfies {Record<string, Action>} */
const actions = {
  play: { key: "Space", text: "Play or pause", run: player.togglePlay },
  back: { key: "←", text: "One frame back", run: step(-1) },
  on: { key: "→", text: "One frame on", run: step(1) },
  secondBack: { key: "Shift+←", text: "One second back", run: step(-second) },
  secondOn: { key: "Shift+→", text: "One second on", run: step(second) },
  previous: { key: "[", text: "Previous key frame", run: () => jumpToKeyFrame(-1) },
  next: { key: "]", text: "Next key frame", run: () => jumpToKeyFrame(1) },
  start: { key: "Home", text: "First frame", run: () => player.go(0) },
  end: { key: "End", text: "Last frame", run: () => player.go(player.lastFrame) },
  slower: { key: ",", text: "Play slower", run: () => player.changeSpeed(-1) },
  faster: { key: ".", text: "Play faster", run: () => player.changeSpeed(1) },
  zoomIn: { key: "+", text: "Zoom the timeline in", run: () => zoom(2) },
  zoomOut: { key: "-", text: "Zoom the timeline out", run: () => zoom(0.5) },
  whole: { key: "0", text: "Show the whole timeline", run: zoomOut },
  brighten: { key: "L", text: "Brighten shadows, on this page only", run: toggleBrightness },
  mute: muteAction,
  undo: { key: "Ctrl+Z", text: "Undo", run: () => travel("undo") },
  redo: { key: "Ctrl+Shift+Z", text: "Redo", run: () => travel("redo") },
  help: { key: "?", text: "Keys", run: listKeys },
};
export const commonActions = Object.values(actions);

function listKeys() {
  showHelp({ [pass.name]: pass.actions, Everywhere: commonActions });
}

const position = span("position");
const muteSlot = span("");
let drawnMute = "";

export function drawControls() {
  const playing = !player.video.paused;
  const isBright = document.body.classList.contains("brightened");
  const brighten = symbolButton(actions.brighten, "☀");
  brighten.classList.toggle("pressed", isBright);
  brighten.ariaPressed = String(isBright);
  byId("transport").replaceChildren(
    symbolButton(actions.previous, "⇤"),
    symbolButton(actions.back, "‹"),
    actionButton(actions.play, "play", playing ? "Pause" : "Play"),
    symbolButton(actions.on, "›"),
    symbolButton(actions.next, "⇥"),
    position,
    div(
      "speed",
      symbolButton(actions.slower, "−"),
      span("", `${player.video.playbackRate}×`),
      symbolButton(actions.faster, "+"),
    ),
    brighten,
    muteSlot,
  );
  byId("history").replaceChildren(
    symbolButton({ ...actions.undo, enabled: () => state.can_undo }, "↶ Undo"),
    symbolButton({ ...actions.redo, enabled: () => state.can_redo }, "↷ Redo"),
    actionButton(actions.help),
  );
  byId("zoom").replaceChildren(
    "Scroll to zoom the timeline or the picture",
    symbolButton(actions.zoomOut, "−"),
    symbolButton(actions.zoomIn, "+"),
    symbolButton(actions.whole, "All"),
  );
  byId("notice").hidden = !isMuting();
  byId("notice").textContent = "Muting. Go to where the sound may come back, and press M again.";
  drawPosition();
}

export function drawPosition() {
  position.replaceChildren(player.clock(player.shown), span("quiet", ` frame ${player.shown}`));
  document.body.dataset.frame = String(player.shown);
  // A button that is replaced with every frame could not be clicked during playback.
  const text = session.has_audio ? muteText() : "No sound";
  if (text !== drawnMute) muteSlot.replaceChildren(actionButton(muteAction, "", text));
  drawnMute = text;
}
