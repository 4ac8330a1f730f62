// Tracks gathered into sheets: those of one appearance and one label.

import { totalFrames } from "./intervals.js";
import { state } from "./store.js";

/** @import {Label, Track} from "./types.js" */

/**
 * @typedef {object} Sheet
 * @property {Track[]} tracks Least typical first.
 * @property {Label} label
 * @property {boolean} decided
 * @property {number} frames
 * @property {boolean} mixed Leftovers of several people, which are not one group.
 */

const MAX_PEOPLE = 10;

let made = { from: state, sheets: gathered() };

/** The longest on screen come first. */
export function sheets() {
  if (made.from !== state) made = { from: state, sheets: gathered() };
  return made.sheets;
}

/** @returns {Sheet[]} */
function gathered() {
  const byLength = (/** @type {Track[]} */ a, /** @type {Track[]} */ b) =>
    totalFrames(b) - totalFrames(a);
  const groups = [...Map.groupBy(state.tracks, (track) => track.group).values()].sort(byLength);
  const leftovers = groups.length > MAX_PEOPLE + 1 ? groups.splice(MAX_PEOPLE).flat() : [];
  // Among the leftovers, the ones to find are those of the subject.
  leftovers.sort((a, b) => b.likeness - a.likeness);
  for (const tracks of groups) tracks.sort((a, b) => a.typicality - b.typicality);
  return [...groups, leftovers].flatMap((group) =>
    [...Map.groupBy(group, ({ label, decided }) => `${label} ${decided}`).values()]
      .sort(byLength)
      .map((tracks) => {
        const { label, decided } = tracks[0];
        return { tracks, label, decided, frames: totalFrames(tracks), mixed: group === leftovers };
      }),
  );
}

/** The track that stands for a sheet. @param {Sheet} sheet */
export const longest = ({ tracks }) =>
  tracks.reduce((best, track) => (totalFrames([track]) > totalFrames([best]) ? track : best));

/** @param {{first: number, last: number}} stretch */
export const middle = ({ first, last }) => Math.floor((first + last) / 2);

/** @param {Track[]} tracks @param {Label} label @returns {Record<number, Label>} */
export const labelled = (tracks, label) => Object.fromEntries(tracks.map(({ id }) => [id, label]));
