{# Keep $marks, the hashes of some of what a load stores, as $part of the receipt for $fingerprint. #}
MERGE (receipt:_LpgraphReceipt {fingerprint: $fingerprint, part: $part})
SET receipt.marks = $marks
