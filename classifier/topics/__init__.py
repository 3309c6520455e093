"""The default tagger: is this a tour operator, and of which types of tour?"""
