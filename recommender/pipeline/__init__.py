"""From the store's facts to a snapshot.

`steps` has the heavy work, as pure functions that a `Runner` may run on any host.
The other modules decide which of it is needed, read the store and write the home. `refresher` leads them.
"""
