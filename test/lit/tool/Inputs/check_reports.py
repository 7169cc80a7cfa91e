"""Checks the reports that formats.test wrote."""

import json
from pathlib import Path


def load(name):
    return json.loads(Path(name).read_bytes())


def pick(item, keys):
    return [item[key] for key in keys.split()]


report = load("report.json")
(finding,) = report["findings"]
assert pick(finding, "check level file line column") == ["bank-conflict", "warning", "é.cu", 6, 20]
(read,) = [a for a in report["accesses"] if pick(a, "space op") == ["shared", "load"]]
assert pick(read, "kernel line basis") == ["turn", 6, "exact"]
assert read["actual"] == 32 * read["ideal"] == 32 * read["requests"]
assert len(report["accesses"]) == 4
assert [skip["file"] for skip in report["skipped"]] == ["missing.cu"]

(run,) = load("report.sarif")["runs"]
rules = run["tool"]["driver"]["rules"]
for rule in rules:
    assert all(text["text"] for text in pick(rule, "shortDescription fullDescription help"))
results = {rules[result["ruleIndex"]]["id"]: result for result in run["results"]}
conflict = results["bank-conflict"]
place = conflict["locations"][0]["physicalLocation"]
assert place["artifactLocation"]["uri"] == "my%20src/%C3%A9.cu"
assert pick(place["region"], "startLine startColumn endColumn") == [6, 17, 47]
assert conflict["relatedLocations"]
(edit,) = conflict["fixes"][0]["artifactChanges"][0]["replacements"]
assert edit["deletedRegion"]["startLine"] == 2
assert len(results["redundant-transfer"]["codeFlows"][0]["threadFlows"][0]["locations"]) > 1
(invocation,) = run["invocations"]
assert invocation["executionSuccessful"]  # Or GitHub would drop the findings.
assert [note["level"] for note in invocation["toolExecutionNotifications"]] == ["warning"]

(issue,) = load("quality.json")
assert pick(issue, "check_name severity") == ["bank-conflict", "major"]
assert issue["location"] == {"path": "my src/é.cu", "lines": {"begin": 6}}
assert issue["fingerprint"] == conflict["partialFingerprints"]["cudamemLint/v1"]
assert conflict["partialFingerprints"]["primaryLocationLineHash"].endswith(":1")
