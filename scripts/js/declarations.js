// Prints the members of each interface in the given .d.ts files, as JSON: {interface: [[member, its comment], …]}.

import { readFileSync } from "node:fs";
import ts from "typescript";

/** @param {ts.TypeElement} member */
function describe(member) {
  const parameters = ts.isMethodSignature(member) ? `(${member.parameters.map(({ name }) => name.getText()).join(", ")})` : "";
  const [comment] = ts.getJSDocCommentsAndTags(member);
  return [member.name?.getText() + parameters, ts.getTextOfJSDocComment(comment?.comment) ?? ""];
}

const interfaces = process.argv
  .slice(2)
  .flatMap((file) => ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true).statements)
  .filter(ts.isInterfaceDeclaration);
console.log(JSON.stringify(Object.fromEntries(interfaces.map(({ name, members }) => [name.text, members.map(describe)]))));
