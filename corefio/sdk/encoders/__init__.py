"""Pretrained encoders, which resolvers and extraction share. Those with BERT's layers run on ONNX Runtime."""
