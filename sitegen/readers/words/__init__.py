"""What words mean, in English, Chinese, Japanese, Korean, Russian and Spanish.

Each table maps a meaning to its phrases, with commas between them. Letter case, accents, punctuation,
a plural -s and Russian endings make no difference, so one spelling stands for all.
"""
