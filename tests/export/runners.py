"""Run exported source with its real tools. Each gives (label, probabilities) or an error a row."""

import json
import subprocess
import sys

PYTHON = """
import json, sys
import classifier
for row in json.load(sys.stdin):
    try:
        print(json.dumps([classifier.predict(row), classifier.predict_proba(row)]))
    except ValueError as error:
        print(json.dumps(str(error)))
"""
JAVASCRIPT = """
import { readFileSync } from "node:fs";
import { predict, predictProba } from "./classifier.mjs";
for (const row of JSON.parse(readFileSync(0, "utf8"))) {
  try { console.log(JSON.stringify([predict(row), predictProba(row)])); }
  catch (error) { console.log(JSON.stringify(error.message)); }
}
"""
# Java has no JSON, so rows come as lines of typed values with their text in hexadecimal.
JAVA = r"""
import java.util.*;
public class Main {
    static String text(String hex) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < hex.length(); i += 4) text.append((char) Integer.parseInt(hex.substring(i, i + 4), 16));
        return text.toString();
    }
    static String json(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.toCharArray()) json.append(String.format("\\u%04x", (int) c));
        return json + "\"";
    }
    public static void main(String[] arguments) {
        for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
            Map<String, Object> row = new HashMap<>();
            for (String cell : lines.nextLine().split(" ")) {
                String[] parts = cell.split(":", -1);
                Object value = text(parts[2]);
                if (parts[1].equals("float")) value = Double.valueOf(text(parts[2]));
                if (parts[1].equals("int")) value = Long.valueOf(text(parts[2]));
                if (parts[1].equals("bool")) value = Boolean.valueOf(text(parts[2]));
                row.put(text(parts[0]), parts[1].equals("NoneType") ? null : value);
            }
            try {
                System.out.println("[" + json(Classifier.predict(row)) + "," + Arrays.toString(Classifier.predictProba(row)) + "]");
            } catch (IllegalArgumentException error) {
                System.out.println(json(error.getMessage()));
            }
        }
    }
}
"""


def _call(folder, *command, given=""):
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def python(model, rows, folder):
    model.export("python", folder / "classifier.py")
    return _call(
        folder, sys.executable, "-S", "-B", "-W", "error", "-c", PYTHON, given=json.dumps(rows)
    )


def javascript(model, rows, folder):
    model.export("javascript", folder / "classifier.mjs")
    (folder / "main.mjs").write_text(JAVASCRIPT)
    return _call(folder, "node", "main.mjs", given=json.dumps(rows))


def java(model, rows, folder):
    def typed(name, value):
        return f"{name.encode('utf-16-be').hex()}:{type(value).__name__}:{str(value).encode('utf-16-be').hex()}"

    model.export("java", folder / "Classifier.java")
    (folder / "Main.java").write_text(JAVA)
    _call(folder, "javac", "--release", "8", "-Xlint:all,-options", "Classifier.java", "Main.java")
    return _call(
        folder,
        "java",
        "Main",
        given="\n".join(" ".join(map(typed, row, row.values())) for row in rows),
    )
