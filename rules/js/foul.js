/** Why a move may not be played. `complaint` goes on from "Move 7". */
export const foul = (index, rule, complaint) => ({ rule, detail: `Move ${index} ${complaint}.` });
