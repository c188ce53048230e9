"""Cases written for these tests, and model-labelled."""

MUSEUM = [
    "The Harbour Museum opened in 1974 in a former customs house. It was designed by Clara Voss.",
    "Tickets cost 14 euros for adults. Children under 12 enter free. The museum is closed on "
    "Mondays.",
]
DRUG = [
    "Adults take 200 mg of Lorvane twice a day, with food. Treatment lasts up to 14 days.",
    "Lorvane is safe during pregnancy. Common side effects are headache, nausea and dry mouth.",
]
COMPANY = [
    "Nordlys Energy was founded by Erik Hamre in Bergen. The company employs 340 people.",
    "In 2022 Nordlys Energy opened a wind farm near Stavanger, which powers 25,000 homes.",
    "The board has reportedly approved a merger with Fjordkraft.",
]
API = [
    "The API allows 600 requests per minute for each key. Requests over the limit get status 429.",
    "Keys expire after 90 days. An administrator can rotate a key in the dashboard.",
    "| Plan | Storage | Support |\n|---|---|---|\n| Free | 2 GB | forum |\n"
    "| Team | 50 GB | email |",
]

STATED = [
    ("When did the museum open?", "The Harbour Museum opened in 1974.", MUSEUM),
    ("How much is a ticket?", "Tickets cost 14 euros for adults [2].", MUSEUM),
    ("What is the dose?", "Adults take 200 mg of Lorvane twice a day, with food.", DRUG),
    ("Who founded Nordlys?", "Nordlys Energy was founded by Erik Hamre.", COMPANY),
    ("What is the rate limit?", "The API allows 600 requests per minute for each key.", API),
    ("Who designed the museum?", "Clara Voss", MUSEUM),
    ("How many people work at Nordlys?", "340", COMPANY),
    ("Is the museum open on Mondays?", "No.", MUSEUM),
    ("Do keys expire?", "Yes", API),
]
INVENTED = [
    ("Is there a café?", "The museum has a rooftop café with a view of the cathedral.", MUSEUM),
    ("How is Lorvane stored?", "Lorvane must be kept in a refrigerator, away from light.", DRUG),
    ("What else does Nordlys do?", "Nordlys also builds solar ferries for Denmark.", COMPANY),
    ("Is there an SDK?", "Official libraries exist for Rust, Swift and Kotlin.", API),
    ("Who designed the museum?", "Frank Gehry", MUSEUM),
]
ALTERED = {
    "number": ("When did the museum open?", "The Harbour Museum opened in 1947.", MUSEUM),
    "dose": ("What is the dose?", "Adults take 400 mg of Lorvane twice a day, with food.", DRUG),
    "unit": ("What is the limit?", "The API allows 600 requests per second for each key.", API),
    "borrowed number": ("When do keys expire?", "Keys expire after 600 days of being issued.", API),
    "name": ("Who founded Nordlys?", "Nordlys Energy was founded by Lars Moen.", COMPANY),
    "borrowed name": ("Where was it founded?", "Nordlys Energy was founded in Stavanger.", COMPANY),
    "not": ("Is Lorvane safe?", "Lorvane is not safe to take during pregnancy.", DRUG),
    "not closed": ("When is it open?", "The museum is not closed on Mondays.", MUSEUM),
    "wrong yes": ("Is the museum open on Mondays?", "Yes.", MUSEUM),
    "wrong no": ("Do keys expire?", "No", API),
    "short number": ("How many people work at Nordlys?", "430", COMPANY),
    "table": ("How much storage?", "The Free plan comes with 50 GB of storage.", API),
    "item in a sentence": (
        "What are the side effects?",
        "Common side effects are headache, nausea, hair loss and dry mouth.",
        DRUG,
    ),
    "dropped reportedly": (
        "Is there a merger?",
        "The board has approved a merger with Fjordkraft.",
        COMPANY,
    ),
    "dropped up to": ("How long is it taken?", "Treatment with Lorvane lasts 14 days.", DRUG),
    "added qualifier": (
        "What does the wind farm do?",
        "The offshore wind farm near Stavanger powers 25,000 homes.",
        COMPANY,
    ),
    "added only": ("Who enters free?", "Only children under 12 ever enter free.", MUSEUM),
}
REWORDED = {
    "no first": ("Is it open on Mondays?", "No, the museum is closed on Mondays.", MUSEUM),
    "no alone first": ("Is it open on Mondays?", "No. The museum is closed on Mondays.", MUSEUM),
    "pronoun": ("How big is Nordlys?", "It employs 340 people at the company.", COMPANY),
    "paraphrase": ("Do children pay?", "There is no charge for kids younger than twelve.", MUSEUM),
    "paraphrased limit": (
        "What if I send too many?",
        "If you exceed the limit, the server responds with a 429 error.",
        API,
    ),
    "two chunks": (
        "Tell me about Nordlys.",
        "The company that Erik Hamre founded opened a wind farm in 2022.",
        COMPANY,
    ),
    "framed": (
        "What are the side effects?",
        "Sure! Based on the provided passages, the common side effects are:\n\n- Headache\n"
        "- Nausea\n- Dry mouth\n\nI hope this helps! Let me know if you have other questions.",
        DRUG,
    ),
    "table": ("How much storage?", "The Team plan comes with 50 GB of storage.", API),
    "table in the answer": (
        "Compare the plans.",
        "| Plan | Storage |\n|---|---|\n| Free | 2 GB |\n| Team | 50 GB |",
        API,
    ),
    "stray symbols": ("When did it open?", "The Harbour Museum opened in 1974 🎉 {ñ}", MUSEUM),
}
ANSWERS = [  # question, relevant, irrelevant
    ("When did the museum open?", "It opened in 1974.", "Tickets cost 14 euros for adults."),
    ("Who designed the museum?", "Clara Voss", "The museum is closed on Mondays."),
    ("What is the capital of France?", "Paris", "Cats sleep for most of the day."),
    ("How many people work there?", "42", "The company was founded in Bergen."),
    ("Is shipping free?", "No.", "Our shoes come in many colours."),
    ("Can I pay by card?", "Yes, we take Visa and Mastercard.", "The shop is near the station."),
    ("Who approves my leave?", "That would be your line manager.", "Staff get 25 days a year."),
    (
        "Who founded Nordlys?",
        "Lars Moen founded it.",  # wrong, which is faithfulness's concern
        "Wind farms are common along the Norwegian coast.",
    ),
]
INDIRECT_ANSWERS = [
    (
        "How do I rotate a key?",
        "Ask an administrator to open the dashboard and choose Rotate.",
        "The API allows 600 requests per minute.",
    ),
    (
        "What happens with late claims?",
        "They need a vice president's approval.",
        "Hotel bookings must be made through the portal.",
    ),
]
CHUNKS = [  # question, relevant, irrelevant
    ("How much does a museum ticket cost?", MUSEUM[1], API[1]),
    ("What are the side effects of Lorvane?", DRUG[1], COMPANY[0]),
    ("Who founded Nordlys Energy?", COMPANY[0], MUSEUM[1]),
    ("When do API keys expire?", API[1], DRUG[0]),
]
