// The video. `shown` is the frame that the browser says it has put on screen, never a guess.

import { byId } from "./dom.js";
import { clamp, holds, search } from "./intervals.js";
import { fail, refresh, reload, session, state } from "./store.js";

/** @import {Interval} from "./types.js" */

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
export const video = /** @type {HTMLVideoElement} */ (byId("video"));
const still = /** @type {HTMLCanvasElement} */ (byId("still"));
const RECHECK_MILLISECONDS = 150;
export const lastFrame = session.ticks.length - 2;
/** Fires "frame" when another frame is on screen. */
export const frames = new EventTarget();

export let shown = 0;
/** The frame that keys act on: `shown`, or the one on its way there. */
export let frame = 0;

let stopAt = Infinity;
let isSeekWaiting = false;
let previewsMutes = false;
let shareOfFrame = 0.4;
let recheckTimer = 0;

/** @param {number} number */
export const secondsAt = (number) => session.ticks[number] / session.ticks_per_second;

/** @param {number} seconds */
export const framesIn = (seconds) => Math.max(1, Math.round(seconds * session.rate));

/** @param {number} number */
export function clock(number) {
  const tenths = Math.floor(secondsAt(number) * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {number} count of frames */
export function duration(count) {
  const seconds = count / session.rate;
  if (seconds >= 90) return `${Math.round(seconds / 60)} min`;
  return `${seconds < 10 ? Math.max(seconds, 0.1).toFixed(1) : Math.round(seconds)} s`;
}

/** @param {number} number */
export function seek(number) {
  frame = clamp(Math.round(number), 0, lastFrame);
  stopAt = Infinity;
  askForFrame();
}

function askForFrame() {
  // A new seek cancels the one under way, so a held key would never show a picture.
  isSeekWaiting = video.seeking;
  if (isSeekWaiting) return;
  const [start, end] = [secondsAt(frame), secondsAt(frame + 1)];
  video.currentTime = start + shareOfFrame * (end - start);
}

/** A paused video can show an older frame for a second. A canvas changes with the boxes. */
function paintStill() {
  still.hidden = !video.paused;
  if (still.hidden) return;
  [still.width, still.height] = [video.videoWidth, video.videoHeight];
  still.getContext("2d")?.drawImage(video, 0, 0);
}

/** After seeks in quick succession, the browser may never report the last frame. */
function recheck() {
  if (!video.paused || video.seeking) return;
  if (shown === frame) return paintStill();
  shareOfFrame = 1 - shareOfFrame; // a seek to the same time is skipped
  askForFrame();
}

function sought() {
  if (isSeekWaiting) return askForFrame();
  clearTimeout(recheckTimer);
  // A hidden tab reports no frames, and has no animation frames either.
  recheckTimer = setTimeout(() => requestAnimationFrame(recheck), RECHECK_MILLISECONDS);
}

/** Pause on a frame. @param {number} number */
export function go(number) {
  video.pause();
  seek(number);
}

export function pause() {
  if (!video.paused) go(shown);
}

export function togglePlay() {
  if (!video.paused) return pause();
  if (frame === lastFrame) seek(0);
  // A pause that comes before playback has begun rejects this, and is no error.
  video.play().catch(() => {});
}

/** Play a stretch with a moment on either side. @param {Interval} interval */
export function replay({ first, last }) {
  go(first - framesIn(0.5));
  stopAt = last + framesIn(0.5);
  togglePlay();
}

/** @param {number} steps */
export function changeSpeed(steps) {
  const position = SPEEDS.indexOf(video.playbackRate) + steps;
  video.playbackRate = SPEEDS[clamp(position, 0, SPEEDS.length - 1)];
}

/** @param {boolean} wanted Whether muted stretches are played in silence. */
export function previewMutes(wanted) {
  previewsMutes = wanted;
}

/** @type {VideoFrameRequestCallback} */
function presented(_, { mediaTime }) {
  video.requestVideoFrameCallback(presented);
  const slack = 0.001; // half of the shortest frame
  shown = search(lastFrame + 1, secondsAt, mediaTime + slack);
  if (!video.paused && !video.seeking) frame = shown;
  if (shown >= stopAt && frame === shown) pause();
  paintStill();
  video.muted = previewsMutes && state.mutes.some((mute) => holds(mute, shown));
  frames.dispatchEvent(new Event("frame"));
}

function failed() {
  const advice = "The tool was stopped, or this browser cannot play H.264.";
  fail("The video cannot be played", advice, "Reload", reload);
}

video.requestVideoFrameCallback(presented);
video.onseeked = sought;
video.onended = () => go(lastFrame);
video.onpause = () => video.seeking || seek(frame); // media keys pause it too
video.onplay = video.onratechange = refresh;
video.addEventListener("pause", refresh);
video.onerror = failed;
if (video.error) failed();
