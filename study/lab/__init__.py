"""The lab: a file -> its cells -> typed columns -> a fit -> what is shown and downloaded.

Most modules load pyarrow, so the app imports them only when the lab is first used.
"""
