texelbench_module(document PUBLIC tb_device)
