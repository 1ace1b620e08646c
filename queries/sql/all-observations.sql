SELECT body FROM observations
