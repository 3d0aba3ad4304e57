_target_: stand_ins.Slow
