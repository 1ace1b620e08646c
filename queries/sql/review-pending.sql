SELECT anchor FROM facts WHERE needs_review AND NOT rejected
