{# Delete the receipts of data that is no longer stored. #}
MATCH (receipt:_LpgraphReceipt)
WHERE NOT EXISTS { (:_LpgraphLoad {fingerprint: receipt.fingerprint}) }
DELETE receipt
