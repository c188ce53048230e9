"""What an answer says around its claims: greetings, attributions, citations and refusals.

The patterns know English, and the commonest German, French and Spanish refusals. What they miss
is judged as a claim, so they are kept narrow: a false alarm is better than a hidden invention.
"""

import re


def _pattern(source: str) -> re.Pattern[str]:
    """White space in `source` is layout; `~` is a space."""
    return re.compile("".join(source.split()).replace("~", " "), re.IGNORECASE)


_GIVEN = "(?:provided|given|retrieved|available|supplied|above)"
_NUMBERS = r"\#?\d{1,2}(?:(?:,?~and|,|~&|~or)~(?:passage~)?\d{1,2})*\b"
_SOURCE = rf"""(?:
    (?:the~|this~|these~|both~|all~|your~|my~)?(?:three~|first~|second~|third~)?(?:{_GIVEN}~)?
    (?:(?:information|details)~(?:{_GIVEN}~)?(?:in|from)~(?:the~)?(?:{_GIVEN}~)?)?
    (?:passages?|contexts?|documents?|documentation|sources?|texts?|excerpts?|chunks?
      |information|search~results|knowledge~base)\b
    (?:~{_NUMBERS})?(?:~(?:you~)?{_GIVEN}|~I~have)?
)"""
_SAID = (
    "(?:mentioned|referenced|stated|described|noted|outlined|explained|indicated|shown|suggested)"
)
_SAYS = "state|say|mention|note|explain|suggest|describe|highlight|define|list"
_CITING = rf"(?:based~(?:solely~)?on|according~to|as~per|(?:as~)?{_SAID}~(?:in|by))~{_SOURCE}"

_MARKUP = _pattern(rf"""
    !?\[(?P<label>[^\[\]]*)\]\([^()\s]*\)
  | ~?\[\^?(?:(?:doc|source|passage|chunk|ref)\w*:?~?)?\d{{1,3}}(?:[,;–-]~?\d{{1,3}})*\]
  | ~?【[^【】]*】
  | ~?\(~?(?:{_CITING}|(?:see~|from~|source:~|ref:~)?
      (?:passage|source|context|doc(?:ument)?|chunk)s?~{_NUMBERS}(?:,~[^()]{{1,12}})?)\)
  | \*\*+ | `+ | </?(?:br|b|i|p|em|strong|li|ul|ol)~?/?>
""")
_ATTRIBUTION = _pattern(rf"""
    (?:^|(?<=[:,]~)|(?<=and~)|(?<=while~))
    (?:
        {_CITING}[,:]~ | (?:in|from|per)~{_SOURCE},~ | (?:passage|source|document)~\d+:~
      | as~{_SOURCE}~\w+s,~
      | (?=th(?:e|is|ese)~|both~|\w+~\d){_SOURCE}~(?:also~|further~|\w+ly~)?
        (?:(?:indicate|show|confirm|add|emphasi[sz]e|clarif(?:y|ie)|provide|report|{_SAYS})s?~that
          |(?:{_SAYS})s?[,:]?)~
    )
""")
_CLOSER = _pattern(rf",?~{_CITING}(?=\W*$)")
_OPENER = _pattern(rf"""^(?:
    {_CITING}
  | (?:it~is|it['’]s)~(?:also~)?(?:important~to~note|worth~(?:noting|mentioning))~that
  | (?:please~)?(?:note|keep~in~mind)~that
  | (?:(?:I['’]m|I~am)~(?:sorry|afraid)|I~apologi[sz]e|sorry)(?:,?~but|,)
  | as~an~AI(?:~language~model|~assistant)?,
  | (?:therefore|thus|so|hence|overall|additionally|also|furthermore|moreover|however|finally
      |unfortunately|in~(?:summary|conclusion|short|addition|fact)|to~summari[sz]e|for~(?:example|instance)
      |sure|certainly|of~course|hi|hello|hmm+|well|(?:great|good)~question)[,!]
  | (?:answer|note|summary|step~\d+)[:.]
)\s*""")

_NOT = "(?:~not|n['’]t)"
_REFUSAL = _pattern(rf"""^(?:
    (?:unable~to|cannot)~(?:answer|be~(?:answered|determined))
  | I(?:~am|['’]m|~was)?~
    (?:unable~to|(?:not|wasn['’]t)~able~to|cannot|(?:can|could|won|will)(?:{_NOT}|['’]t))~(?:\w+ly~)?
    (?:answer|help|assist|find|locate|say|tell|determine|comment|discuss|share~that
      |(?:provide|give|offer)~(?:you~)?(?:\w+~){{0,3}}(?:answer|information|advice|guidance|details))
  | I~(?:do|did){_NOT}~(?:know|see|find|have~(?:\w+~){{0,3}}(?:information|answer|details|data
      |access))
  | (?:I['’]m|I~am)~(?:not~(?:sure|certain)|unsure) | I~have~no~(?:idea|information)
  | (?:none~of~{_SOURCE}|{_SOURCE}~(?:do|does|did){_NOT})~(?:\w+ly~)?
    (?:provide|mention|contain|specif|say|state|include|give|offer|address|answer|cover|discuss)
  | (?:there~is~|there['’]s~)?(?:no|not~enough|insufficient)~(?:\w+~)?(?:information|mention|answer)
    (?:~is|~was)?(?:~(?:{_GIVEN}|found|about|on|of|in|to|regarding)\b|\W*$)
  | (?:it~is|it['’]s)~(?:not~possible|impossible)~to~(?:answer|determine|say|tell)
  | .{{0,80}}(?:{_NOT}|cannot)~(?:be~)?(?:\w+ly~)?
    (?:(?:{_SAID}|provided|specified|found|covered|available|determined|answered)~)?
    (?:in|from)~{_SOURCE}\W*$
  | (?:this|these|the~above|my)~\w+~(?:is|are)~{_CITING}
  | (?:that|this)(?:~question)?(?:~is|['’]s)~(?:outside|beyond|out~of)~(?:of~)?
    (?:what~I|my|(?:the~)?scope\W*$|the~scope~of~(?:my|what~I|{_SOURCE}))
  | (?:n/a|unknown)\W*$
  | (?:das~)?(?:ich~wei(?:ß|ss)|wei(?:ß|ss)~ich)~(?:\w+~){{0,2}}nicht
  | (?:dazu~)?(?:ich~habe|habe~ich)~(?:\w+~)?keine~Information
  | je~ne~(?:sais|peux)~pas(?:~répondre|\W*$)
  | no~(?:lo~)?sé\b | no~(?:tengo~información|puedo~responder)
)""")
_COURTESY = _pattern(r"""^\W*(?:
    (?:I~)?hope~(?:this|that|it)~(?:\w+~){0,2}(?:help|answer|clarif|useful)
  | (?:please~)?(?:let~(?:me|us)~know|feel~free~to~(?:ask|reach~out))\D*$
  | if~you~(?:have|need)~(?:\w+~){0,3}(?:questions|help|assistance),?~(?:please~|just~)?
    (?:let~(?:me|us)~know|ask|(?:feel~free|do(?:n['’]t|~not)~hesitate)~to~(?:ask|reach~out|let~me~know))\W*$
  | (?:I['’]d~be~|I['’]m~|I~am~)?(?:happy|glad)~to~(?:help|assist)\D*$
  | (?:thanks|thank~you)(?:~for(?:~\w+){1,4})?\W*$
  | (?:sure|certainly|of~course|hello|hi|hi~there|sorry|I['’]m~sorry|that['’]s~it|good~luck|enjoy
      |(?:great|good)~question|sources?|references?|have~a~\w+~day|(?:best|kind)~regards)\W*$
  | (?:here~(?:is|are)|here['’]s)~(?:how|what|the~(?:steps|answer)|a~summary)[^\d:]*:?$
  | .*[?？]\W*$
)""")
_REFERRAL = _pattern(r"""^
    (?:please|(?:you~(?:may|might|could|can)~(?:want~to~|wish~to~|try~)?)|I~(?:recommend|suggest))~?
    (?:contact|ask|consult|check|refer|reach|try|speak|rephrase)[^\d@/]*$
""")
_BUT = _pattern(r"[,;]~(?:but|however,?|although|though|so)~|;~")


def statement(sentence: str) -> tuple[str, bool]:
    """What a sentence asserts without its framing, or "", and whether it declines to answer."""
    text = _ATTRIBUTION.sub("", _plain(sentence))
    while opener := _OPENER.match(text):
        text = text[opener.end() :]
    if (refusal := _REFUSAL.match(text)) or _COURTESY.match(text):
        # "I don't know, but it is usually 30 days" still makes a claim.
        turn = _BUT.search(text)
        return statement(text[turn.end() :])[0] if turn else "", bool(refusal)
    return _CLOSER.sub("", text) if any(map(str.isalnum, text)) else "", False


def is_referral(text: str) -> bool:
    """Advice to ask elsewhere that gives no number or address, which could be invented."""
    return bool(_REFERRAL.match(text))


def _plain(sentence: str) -> str:
    """A sentence without Markdown's marks and citations, on one line."""
    return _MARKUP.sub(lambda match: match["label"] or "", " ".join(sentence.split())).strip()
