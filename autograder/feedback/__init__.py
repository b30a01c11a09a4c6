"""From a failure to something a student can act on."""
