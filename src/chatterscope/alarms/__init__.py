"""Early warning: words that rise in the company of watch terms, gathered into stories."""
