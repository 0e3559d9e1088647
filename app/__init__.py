"""argatlas"""
