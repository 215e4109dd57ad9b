{# The parts of the receipt for $fingerprint. Column: marks. #}
MATCH (receipt:_LpgraphReceipt {fingerprint: $fingerprint})
RETURN receipt.marks AS marks
