from curation.models import Guidance

# The second and third points, and the last, are the labelling criteria of Guo, Nguyen and Park,
# "Building a Better Tour Experience with Machine Learning".
DEFAULT = """\
An operator runs or sells its own tours or activities.
It must offer them directly. Search services, directories, marketplaces, destination guides, \
blogs, hotels and plain rentals are not operators.
The clearest case offers one type of tour in one region. Where there are several, put the main one \
first, and leave out what the site only mentions or what its partners offer.
Places are where the tours go, which need not be where the office is.
An operator whose tours fit no type gets the type Other."""


def current_guidance() -> str:
    newest = Guidance.objects.order_by("pk").last()
    return newest.text if newest else DEFAULT
