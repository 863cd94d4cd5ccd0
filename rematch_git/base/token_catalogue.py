"""Token shapes from the list that Prisma Cloud's fork of detect-secrets keeps up to date.

Only its regular expressions are used, so nothing touches the network. The package takes about 0.1 seconds to
import, so `secret_in` asks only about text with a random-looking word.
"""

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.plugins.base import RegexBasedDetector

# rematch has its own patterns for these, which let through placeholders and the issuers' examples.
_KNOWN_BETTER = {
    "Artifactory Credentials",
    "AWS Access Key",
    "Basic Auth Credentials",
    "GitHub Token",
    "JSON Web Token",
    "Private Key",
    "Twilio API Key",
}


def issuer_in(text: str) -> str | None:
    """The list's name for the first kind of token in the text, such as `IBM Cloud IAM Key`."""
    for kind, detector in sorted(get_mapping_from_secret_type_to_class().items()):
        is_wanted = kind not in _KNOWN_BETTER and issubclass(detector, RegexBasedDetector)
        if is_wanted and any(detector().analyze_string(text)):
            return kind
    return None
