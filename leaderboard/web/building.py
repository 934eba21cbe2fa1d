"""The pages' build, which is scripts/bundle/build.js."""

from verifier.building import PAGES

built = PAGES.folder
