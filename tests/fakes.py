"""Stand-ins for a judge, for the logic above the provider."""

import asyncio
import hashlib
import json


class FakeProvider:
    """Has only `complete`. Its score is a stable function of the prompt, unless `reply` is set."""

    name = "fake"
    model = "fake-1"

    def __init__(self, reply=None):
        self.reply = reply
        self.prompts = []
        self.running = self.most_running = 0

    async def complete(self, prompt):
        self.prompts.append(prompt)
        self.running += 1
        self.most_running = max(self.most_running, self.running)
        await asyncio.sleep(0)
        self.running -= 1
        if self.reply is None:
            return json.dumps({"score": hashlib.sha256(prompt.encode()).digest()[0] / 255})
        reply = self.reply(prompt) if callable(self.reply) else self.reply
        return reply if isinstance(reply, str) else json.dumps({"score": reply})


def row(**changes):
    return {
        "question": "When did the museum open?",
        "answer": "The Harbour Museum first opened in 1974.",
        "contexts": ["The Harbour Museum opened in 1974.", "Tickets cost 14 euros."],
        "groundTruth": "The museum has been open since 1974.",
        **changes,
    }


def write_rows(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows), encoding="utf-8")
    return path
