import aerosol_sim

scene = aerosol_sim.load("gun", set={"can.gun.flow_g_s": 3.6})  # a shipped scene, or a config file
simulation = aerosol_sim.Simulation(scene)
simulation.run()

gauge = simulation.figures["gauge"]
print(f"{gauge['mean_um']:.1f} µm, with {gauge['spec']['within']:.0%} in specification")
print("rows and columns of film:", simulation.film.shape)
simulation.write("report", "gun.html")
