"""Start the site: streamlit run app.py"""

import streamlit as st

from playground.ui import site
from playground.ui.server.lifespan import manage_lifespan
from playground.ui.server.routes import MIDDLEWARE, ROUTES

app = st.App(site.main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=manage_lifespan)
