import RAPIER from "@dimforge/rapier3d-compat";
import * as THREE from "three";

await RAPIER.init();
const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight, 0.1, 100);
const renderer = new THREE.WebGLRenderer();
const crates = [];
let [score, cratesLeft] = [0, 4];

renderer.setPixelRatio(devicePixelRatio);
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
camera.position.set(0, 6, 8);
camera.lookAt(0, 0, 0);
scene.background = new THREE.Color("#8ecdf0");
scene.add(new THREE.HemisphereLight("white", "#445", 3));

const floor = new THREE.Mesh(new THREE.BoxGeometry(40, 1, 40), new THREE.MeshLambertMaterial({ color: "#3c8c46" }));
scene.add(floor);
world.createCollider(RAPIER.ColliderDesc.cuboid(20, 0.5, 20));

function drop(x, y, z) {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial({ color: "#d98e48" }));
  const spin = { x: Math.random() * 4, y: Math.random() * 4, z: 0 };
  const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y, z).setAngvel(spin));
  world.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5), body);
  scene.add(mesh);
  crates.push({ mesh, body });
}

renderer.domElement.addEventListener("pointerdown", ({ clientX, clientY }) => {
  if (cratesLeft === 0) return;
  const ray = new THREE.Raycaster();
  ray.setFromCamera(new THREE.Vector2((clientX / innerWidth) * 2 - 1, 1 - (clientY / innerHeight) * 2), camera);
  const [hit] = ray.intersectObject(floor);
  if (hit) drop(hit.point.x, 4, hit.point.z);
  score += Math.round(crates.reduce((sum, { body }) => sum + body.translation().y * 100, 0));
  window.ranked?.score(score);
  if (--cratesLeft === 0) window.ranked?.end();
});

for (let height = 1; height < 6; height++) drop(0, height * 1.2, 0);
renderer.setAnimationLoop(() => {
  world.step();
  for (const { mesh, body } of crates) {
    mesh.position.copy(body.translation());
    mesh.quaternion.copy(body.rotation());
  }
  renderer.render(scene, camera);
});
