"""The baseline for typing: a page that only echoes a live input, with no delay."""

import streamlit as st

st.text(st.text_input("Text", "The food was wonderful, but the service was slow", live="0ms"))
