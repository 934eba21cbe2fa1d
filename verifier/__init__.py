"""The replay verifier. Its public Python surface is `verifier.client`; the rest is private."""
