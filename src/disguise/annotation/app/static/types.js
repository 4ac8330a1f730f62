// The shapes that the server sends (views.py, result.py, audits.py), and the interface of a pass.

/** @typedef {number[]} Box x1, y1, x2, y2, in the video's upright stored pixels. */
/** @typedef {number[]} KeyBox A frame, then a Box. */
/** @typedef {{first: number, last: number}} Interval Both frames are included. */
/** @typedef {Interval & {boxes: KeyBox[]}} Cover */
/** @typedef {"subject" | "other: cover" | "other: show" | "not a face"} Label */
/** @typedef {"unplaced" | "doubled" | "long" | "fast" | "unsure"} Reason */
/** @typedef {Interval & {reason: Reason, moved: number}} Gap */
/** @typedef {{boxes: KeyBox[], group: number, typicality: number}} Shape */
/** @typedef {{id: number, label: Label, decided: boolean, likeness: number}} Standing */
/** @typedef {Interval & Shape & Standing} Track */
/** @typedef {{frame: number, role: string, source: string, box: Box, extent: Box}} ResultRow */
/** @typedef {"unchanged face" | "subject shown" | "unexpected face" | "still recognisable"} Kind */
/** @typedef {"open" | "covered" | "dismissed"} Verdict */
/** @typedef {Cover & {kind: Kind, strength: number, verdict: Verdict}} Finding */
/** @typedef {"current" | "stale" | "missing" | "damaged"} AuditStatus */
/** @typedef {{method: string, status: AuditStatus, findings: Finding[]}} Audit */

/**
 * @typedef {object} Session
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {number} aspect
 * @property {number} rate
 * @property {boolean} has_audio
 * @property {"cover" | "keep"} others
 * @property {number} ticks_per_second
 * @property {number[]} ticks When each frame starts, and then the end of the last.
 */

/**
 * @typedef {object} Lists
 * @property {Interval[]} presence
 * @property {KeyBox[]} added_boxes
 * @property {Cover[]} covers
 * @property {Interval[]} mutes
 * @property {Interval[]} checked
 */

/**
 * @typedef {object} Progress
 * @property {number} revision
 * @property {boolean} reviewed
 * @property {number} seconds_spent
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {boolean} presence_stored False while `presence` is only proposed.
 * @property {Gap[]} gaps
 * @property {number | null} coverage
 */

/** @typedef {Lists & Progress & {tracks: Track[]}} State */
/** @typedef {[id: number, label: Label, decided: boolean, likeness: number]} TrackRow */
/** @typedef {Lists & Progress & {tracks: TrackRow[], shapes: Record<number, Shape>}} Reply */

/**
 * @typedef {object} Changes
 * @property {Record<number, Label>} [labels]
 * @property {[track: number, frame: number]} [split]
 * @property {Interval} [release]
 * @property {Cover & {method: string, kind: Kind}} [dismiss]
 * @property {"undo" | "redo"} [history]
 * @property {boolean} [reviewed]
 */
/** @typedef {Partial<Lists> & Changes} Edit */

/**
 * A box on the picture.
 * @typedef {object} Mark
 * @property {Box} box
 * @property {string} kind Its classes in stage.css.
 * @property {string} [text]
 * @property {() => unknown} [select]
 * @property {(box: Box, frame: number) => unknown} [move] Makes it movable and resizable.
 */

/**
 * Something to do, by a key or a button.
 * @typedef {object} Action
 * @property {string} key As `keyName` in keys.js spells it.
 * @property {string} text
 * @property {() => unknown} run
 * @property {() => boolean} [enabled]
 */

/**
 * One step of the work. To add one, write a module in passes/ and list it in main.js.
 * @typedef {object} Pass
 * @property {string} name
 * @property {() => boolean} done
 * @property {() => void} enter
 * @property {() => Node[]} panel
 * @property {(frame: number) => Mark[]} marks
 * @property {() => number[]} keyFrames
 * @property {Action[]} actions
 * @property {(box: Box, frame: number) => unknown} [draw] Lets a person draw on the picture.
 * @property {() => Interval[]} [highlights] Stretches to pick out on the timeline.
 * @property {boolean} [editsPresence] Lets a person drag its ends on the timeline.
 * @property {() => string | undefined} [beside] A method whose output to show beside the video.
 * @property {boolean} [wide] Gives the panel half of the window.
 */

export {};
