texelbench_module(texel)
