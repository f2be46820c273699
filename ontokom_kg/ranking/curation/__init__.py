"""Questions beyond a concept's parent: is it another concept again, is a link wrong or missing, what goes under it?

Each question makes cases of the vocabulary's own links or synonyms, and one small learner answers them all.
"""
