package main

// featuresSuite times tasks, closures and Vec2 as logicSuite does. Only the tasks need more than one frame.
func featuresSuite(s *session) error {
	results := newTable("Program", "Prometeu", "Lua 5.4", "LuaJIT", "Beside LuaJIT")
	for _, program := range []struct{ name, frames string }{{"tasks", "2001"}, {"closures", "1"}, {"vectors", "1"}} {
		if !s.wants(program.name) {
			continue
		}
		took, err := timeLogic(s, "internal/bench/features/"+program.name+".pbs", program.frames, "lua5.4", "luajit")
		if err != nil {
			return err
		}
		jit := took[2].Seconds() / took[0].Seconds()
		results.add(program.name, duration(took[0]), duration(took[1]), duration(took[2]), times(jit)+" ("+verdict("2x", jit >= 2)+")")
	}
	results.print()
	return nil
}
