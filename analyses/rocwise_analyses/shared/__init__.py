"""What several analyses share: options, result types and the sentences that go with them."""
